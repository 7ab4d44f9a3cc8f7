/** The command line of each tool that the benchmark runs. */
@NullMarked
package dev.barge.bench.tool;

import org.jspecify.annotations.NullMarked;
