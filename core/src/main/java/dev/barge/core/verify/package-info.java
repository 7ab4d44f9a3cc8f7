/** Carries out the steps of a verification. */
@NullMarked
package dev.barge.core.verify;

import org.jspecify.annotations.NullMarked;
