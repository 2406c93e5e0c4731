<?php

// Laravel goes by a job's interfaces and default properties, so there is a class for each mix of them.

declare(strict_types=1);

namespace Queuecheck;

use Illuminate\Contracts\Queue\ShouldBeUnique;
use Illuminate\Contracts\Queue\ShouldBeUniqueUntilProcessing;
use Illuminate\Contracts\Queue\ShouldQueueAfterCommit;

class Job extends ScenarioJob
{
}

class DisposableJob extends ScenarioJob
{
    public bool $deleteWhenMissingModels = true;
}

final class AfterCommitJob extends Job implements ShouldQueueAfterCommit {}
final class UniqueJob extends Job implements ShouldBeUnique {}
final class UniqueAfterCommitJob extends Job implements ShouldBeUnique, ShouldQueueAfterCommit {}
final class UntilProcessingJob extends Job implements ShouldBeUniqueUntilProcessing {}
final class UntilProcessingAfterCommitJob extends Job implements ShouldBeUniqueUntilProcessing, ShouldQueueAfterCommit {}

final class AfterCommitDisposableJob extends DisposableJob implements ShouldQueueAfterCommit {}
final class UniqueDisposableJob extends DisposableJob implements ShouldBeUnique {}
final class UniqueAfterCommitDisposableJob extends DisposableJob implements ShouldBeUnique, ShouldQueueAfterCommit {}
final class UntilProcessingDisposableJob extends DisposableJob implements ShouldBeUniqueUntilProcessing {}
final class UntilProcessingAfterCommitDisposableJob extends DisposableJob implements ShouldBeUniqueUntilProcessing, ShouldQueueAfterCommit {}
