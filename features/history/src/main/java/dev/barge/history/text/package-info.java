/** Numbers and names as people read them, and JSON. */
@NullMarked
package dev.barge.history.text;

import org.jspecify.annotations.NullMarked;
