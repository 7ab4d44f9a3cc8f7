/** How work runs: workers, concurrency, memory, retries and time-outs. */
@NullMarked
package dev.barge.core.run;

import org.jspecify.annotations.NullMarked;
