/** Carries out steps: compares, copies and verifies files. */
@NullMarked
package dev.barge.core.transfer;

import org.jspecify.annotations.NullMarked;
