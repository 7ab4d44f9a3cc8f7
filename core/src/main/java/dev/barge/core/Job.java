package dev.barge.core;

import dev.barge.core.list.Selection;
import dev.barge.core.run.Tuning;
import dev.barge.core.transfer.Existing;
import dev.barge.store.Location;
import dev.barge.store.Settings;
import java.util.List;

/**
 * What to copy, and how.
 *
 * @param into even a single source keeps its name under the target
 * @param filter applies to names as they will be under the target
 */
public record Job(
    List<Location> sources,
    Location target,
    boolean into,
    Selection filter,
    Existing existing,
    boolean dryRun,
    Settings sourceSettings,
    Settings targetSettings,
    Tuning tuning) {}
