/** Turns any store's listing into one ordered stream, in bounded memory. */
@NullMarked
package dev.barge.core.list;

import org.jspecify.annotations.NullMarked;
