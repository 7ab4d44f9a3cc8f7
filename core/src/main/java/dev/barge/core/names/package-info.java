/** Sets of names: globs, lists and key ranges. */
@NullMarked
package dev.barge.core.names;

import org.jspecify.annotations.NullMarked;
