/** The one pipeline by which every file is written, published and verified. */
@NullMarked
package dev.barge.core.write;

import org.jspecify.annotations.NullMarked;
