/** Narrows a pass to what changed between two HDFS snapshots. */
@NullMarked
package dev.barge.core.incremental;

import org.jspecify.annotations.NullMarked;
