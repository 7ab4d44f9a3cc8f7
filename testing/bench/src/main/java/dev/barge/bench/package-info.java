/** The benchmark: runs each tool on each row, checks the result and reports. */
@NullMarked
package dev.barge.bench;

import org.jspecify.annotations.NullMarked;
