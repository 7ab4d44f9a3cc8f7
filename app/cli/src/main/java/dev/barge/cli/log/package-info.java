/** The SLF4J binding: libraries' warnings on the terminal, and the log file. */
@NullMarked
package dev.barge.cli.log;

import org.jspecify.annotations.NullMarked;
