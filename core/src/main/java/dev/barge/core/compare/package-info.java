/** Whether two files have the same content. */
@NullMarked
package dev.barge.core.compare;

import org.jspecify.annotations.NullMarked;
