/** The routes for teams, their policies, their people and their tokens. */
@NullMarked
package dev.memgate.admin.team;

import org.jspecify.annotations.NullMarked;
