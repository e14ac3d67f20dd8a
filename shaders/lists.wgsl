// The lists of actors that the select pass writes. src/crowd/lists.rs numbers them the same way.
//
// They share one buffer. It starts with a word for each list that says where the list starts, and one more for the end.

const VIEWS = 8u;
// A list for each tier at each depth of riding. In place of the host's tier there is the list of riders.
const POSE_LISTS = 16u;
const RIDERS = 3u;
const WORKGROUP = 64u;

fn pose_list(depth: u32, tier: u32) -> u32 {
    return 4u * depth + tier;
}

fn draw_list(kind: u32, view: u32) -> u32 {
    return POSE_LISTS + kind * VIEWS + view;
}
