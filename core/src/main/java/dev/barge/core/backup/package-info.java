/** Keeps the files that a job replaces or deletes. */
@NullMarked
package dev.barge.core.backup;

import org.jspecify.annotations.NullMarked;
