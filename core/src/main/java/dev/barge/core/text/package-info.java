/** Amounts, lines and digests as text. */
@NullMarked
package dev.barge.core.text;

import org.jspecify.annotations.NullMarked;
