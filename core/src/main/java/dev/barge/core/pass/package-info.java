/** Puts one pass together: its checks, walks, deletions and clean-up. */
@NullMarked
package dev.barge.core.pass;

import org.jspecify.annotations.NullMarked;
