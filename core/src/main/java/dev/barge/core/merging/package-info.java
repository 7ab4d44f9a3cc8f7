/** Merges small files, and recompresses trees. */
@NullMarked
package dev.barge.core.merging;

import org.jspecify.annotations.NullMarked;
