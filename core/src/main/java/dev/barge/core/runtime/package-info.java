/** Threads, memory, retries and limits, which all work shares. */
@NullMarked
package dev.barge.core.runtime;

import org.jspecify.annotations.NullMarked;
