/** What native commands and dialects share: output, exit codes and checks of what was typed. */
@NullMarked
package dev.barge.cli.console;

import org.jspecify.annotations.NullMarked;
