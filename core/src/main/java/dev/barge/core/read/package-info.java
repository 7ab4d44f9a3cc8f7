/** Reading files, with their checksums. */
@NullMarked
package dev.barge.core.read;

import org.jspecify.annotations.NullMarked;
