/** Where one check may work. The URLs may hold passwords: never print them. */
export interface Namespace {
  /** Every key starts with `prefix`, which holds only letters, digits, `_` and `:`. */
  redis?: { url: string; prefix: string };
  /** The schema exists and is empty. Its name needs no quoting. */
  postgres?: { url: string; schema: string };
}
