/** Sets of names: globs, lists and key ranges. */
@NullMarked
package dev.barge.core.match;

import org.jspecify.annotations.NullMarked;
