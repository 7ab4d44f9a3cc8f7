/** The interface between Barge and the places that hold data. */
@NullMarked
package dev.barge.store;

import org.jspecify.annotations.NullMarked;
