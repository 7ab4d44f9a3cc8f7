/** The command lines of other tools, each translated into Barge's own. */
@NullMarked
package dev.barge.cli.dialect;

import org.jspecify.annotations.NullMarked;
