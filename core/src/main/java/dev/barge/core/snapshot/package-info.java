/** The options of a job that goes by snapshots. */
@NullMarked
package dev.barge.core.snapshot;

import org.jspecify.annotations.NullMarked;
