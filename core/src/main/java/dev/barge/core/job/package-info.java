/** A job as the core reads it. */
@NullMarked
package dev.barge.core.job;

import org.jspecify.annotations.NullMarked;
