/** Builds a tree under a hidden name, and publishes it with one rename. */
@NullMarked
package dev.barge.core.atomic;

import org.jspecify.annotations.NullMarked;
