/** The job history: what is recorded of a job, and its files in the state directory. */
@NullMarked
package dev.barge.history.records;

import org.jspecify.annotations.NullMarked;
