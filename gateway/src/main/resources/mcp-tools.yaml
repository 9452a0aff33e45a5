# What a model is told of each MCP tool. The first name is listed, and the others are spellings that plugins call it by.
# The action is what the audit log calls it. A tool that is inSpace also takes the arguments containerTag and namespace.
- names: [search_memory]
  description: Searches the memories of one space for what is relevant to a question.
  action: memory.search
  givesText: true
  inSpace: true
  arguments:
    query: {type: string, required: true, description: "What to look for, in natural language."}
    includeProfile: {type: boolean, description: "Also give the space's profile."}
- names: [search_all_spaces]
  description: Searches your own and your team's spaces at once, and says who saved each fact, where and when. A space, if given, only chooses the team.
  action: memory.search
  inSpace: true
  givesText: true
  arguments:
    query: {type: string, required: true, description: "What to look for, in natural language."}
- names: [get_profile, getProfile]
  description: Gives the lasting and recent facts of one space.
  action: memory.profile
  givesText: true
  inSpace: true
  arguments: {}
- names: [add_memory]
  description: Saves a fact. In a repository's space the team can read it, unless scope is personal. The result says who can.
  action: memory.add
  changes: true
  mayDelete: true
  inSpace: true
  arguments:
    content: {type: string, required: true, description: "The fact, as a sentence that stands alone."}
    action: {type: string, description: "save, the default; or forget, for the memory with exactly this text."}
    scope: {type: string, description: "project, to share it, which needs a shared space; or personal, for the user alone. With neither, the space decides."}
    supersedes: {type: string, description: "The id of a note that this one replaces. That is kept, and no longer recalled."}
    standing: {type: boolean, description: "For a team's owner: give this note at the start of every session in the space."}
- names: [share_memory]
  description: Turns a passage of the user's private conversation into a team note. Without confirm it only shows what would be shared.
  action: memory.add
  changes: true
  inSpace: true
  arguments:
    content: {type: string, required: true, description: "The passage, worded so that it stands alone."}
    confirm: {type: boolean, description: True once the user has seen the exact text and agreed.}
- names: [edit_memory]
  description: Replaces a note's whole text, or restores an earlier version. The old text is kept in its history.
  action: note.edit
  changes: true
  arguments:
    id: &id {type: string, required: true, description: "The id of the note, or of a memory from it."}
    content: {type: string, description: The new text.}
    restore: {type: integer, description: "In place of content, a version from get_history."}
    version: {type: integer, description: "The version that you read. The edit is refused if the note has changed since."}
- names: [supersede_memory]
  description: Has a note that is already saved take the place of an older one, which is kept and no longer recalled.
  action: note.supersede
  changes: true
  arguments:
    id: *id
    by: {type: string, required: true, description: The id of the newer note.}
- names: [flag_memory]
  description: Tells a shared note's owners that it is wrong or stale.
  action: note.flag
  changes: true
  arguments:
    id: *id
    reason: {type: string, required: true, description: "What is wrong with it. The owners read this."}
    kind: {type: string, description: "wrong, the default; or stale."}
- names: [get_history]
  description: Gives a note's version, and its earlier texts with their authors.
  action: note.history
  givesText: true
  arguments:
    id: *id
- names: [forget_memory, forgetMemory]
  description: Forgets one memory, by its id or its exact text. Ask the user first.
  action: memory.forget
  changes: true
  mayDelete: true
  inSpace: true
  arguments:
    id: {type: string, description: An id from a search or a list.}
    content: {type: string, description: "The memory's exact text, where there is no id."}
    confirm: {type: boolean, description: True once the user has agreed.}
- names: [list_documents, listDocuments]
  description: Lists a space's documents, newest first.
  action: document.list
  givesText: true
  inSpace: true
  arguments: &paging
    page: {type: integer, description: From 1.}
    limit: {type: integer, description: "Items on a page, at most 100."}
- names: [get_document, getDocument]
  description: Gives one document with its text.
  action: document.get
  givesText: true
  arguments:
    documentId: {type: string, required: true, description: An id from the list of documents.}
- names: [list_memories, listMemories]
  description: Lists a space's memories, newest first.
  action: memory.list
  givesText: true
  inSpace: true
  arguments: *paging
- names: [list_spaces, listSpaces]
  description: Lists the spaces that you can read, and those in which a note is shared with a team.
  action: tag.list
  arguments: {}
- names: [who_am_i, whoAmI]
  description: Says whose token this is, and for which team.
  action: session.get
  arguments: {}
