/** Servers for tests, the benchmark and the sandbox, all on loopback. */
@NullMarked
package dev.barge.testkit;

import org.jspecify.annotations.NullMarked;
