export * from './driver/api.ts';
