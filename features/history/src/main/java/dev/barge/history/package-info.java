/** Records a job in the history, writes its reports and serves its metrics. */
@NullMarked
package dev.barge.history;

import org.jspecify.annotations.NullMarked;
