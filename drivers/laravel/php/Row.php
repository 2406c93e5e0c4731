<?php

declare(strict_types=1);

namespace Queuecheck;

use Illuminate\Database\Eloquent\Model;

/** An application row. */
final class Row extends Model
{
    /** @var \Closure|null what its observer does */
    public $whenObserved;

    public $incrementing = false;
    public $timestamps = false;
    protected $table = 'app_rows';
    protected $primaryKey = 'name';
    protected $keyType = 'string';
    protected $guarded = [];
}
