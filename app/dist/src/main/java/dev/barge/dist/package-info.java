/** Makes the archives, during the build. None of it is shipped. */
@NullMarked
package dev.barge.dist;

import org.jspecify.annotations.NullMarked;
