/** The options of a job that merges. */
@NullMarked
package dev.barge.core.merge;

import org.jspecify.annotations.NullMarked;
