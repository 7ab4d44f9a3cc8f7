/** Modes, owners, times, headers and tags. */
@NullMarked
package dev.barge.core.attributes;

import org.jspecify.annotations.NullMarked;
