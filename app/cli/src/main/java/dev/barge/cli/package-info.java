/** The {@code barge} command. */
@NullMarked
package dev.barge.cli;

import org.jspecify.annotations.NullMarked;
