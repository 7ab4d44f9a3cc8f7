/** Sends only the tail of a file that has grown. */
@NullMarked
package dev.barge.core.append;

import org.jspecify.annotations.NullMarked;
