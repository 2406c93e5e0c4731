<?php

declare(strict_types=1);

namespace Queuecheck;

use Closure;
use Illuminate\Database\Eloquent\Model;

/** An application row. */
final class Row extends Model
{
    /** What its observer does. */
    public ?Closure $whenObserved = null;

    // Eloquent declares these without types, so they cannot have any here.
    public $incrementing = false;
    public $timestamps = false;
    protected $table = 'app_rows';
    protected $primaryKey = 'name';
    protected $keyType = 'string';
    protected $guarded = [];
}
