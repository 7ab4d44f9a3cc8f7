/** A store in memory, with faults and a log of requests. Tests start at {@link MemorySite}. */
@NullMarked
package dev.barge.testkit.memory;

import org.jspecify.annotations.NullMarked;
