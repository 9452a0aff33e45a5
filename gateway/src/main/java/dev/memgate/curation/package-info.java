/** The life of a shared note after it is written: edits, successors, flags, reviews and standing notes. */
@NullMarked
package dev.memgate.curation;

import org.jspecify.annotations.NullMarked;
