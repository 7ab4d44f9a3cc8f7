/** Carries out the steps of a plan. */
@NullMarked
package dev.barge.core.execute;

import org.jspecify.annotations.NullMarked;
