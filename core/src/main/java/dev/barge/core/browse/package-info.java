/** Looks into stores outside any job. */
@NullMarked
package dev.barge.core.browse;

import org.jspecify.annotations.NullMarked;
