/** Decides where everything goes, and in what order. */
@NullMarked
package dev.barge.core.plan;

import org.jspecify.annotations.NullMarked;
