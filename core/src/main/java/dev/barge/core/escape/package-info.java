/** Reversible spellings for the names that a store cannot hold. */
@NullMarked
package dev.barge.core.escape;

import org.jspecify.annotations.NullMarked;
