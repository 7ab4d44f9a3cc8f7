/** How a job treats existing files and content types. */
@NullMarked
package dev.barge.core.transfer;

import org.jspecify.annotations.NullMarked;
