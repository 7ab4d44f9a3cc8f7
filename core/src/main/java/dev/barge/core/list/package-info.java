/** Turns any store into a stream of items in the order of their names. */
@NullMarked
package dev.barge.core.list;

import org.jspecify.annotations.NullMarked;
