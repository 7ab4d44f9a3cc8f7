/** The walk over both sides, and the policies that turn each name into a step. */
@NullMarked
package dev.barge.core.plan;

import org.jspecify.annotations.NullMarked;
