//! The bones of a body are found under the names of each tool, and its helper joints are not taken for bones.

use std::collections::BTreeMap;

use anim_core::{Humanoid, Joint, Retarget, Rig};

use crate::support::Outcome;

/// Each line is a parent and a line of descent under it, and `-` is no parent. A joint that is a bone is written
/// `name=bone`. A line with `#` is used for both sides, and the bones in it get their side in front.
fn skeleton(lines: &str, sides: [&str; 2]) -> Outcome<(Rig, BTreeMap<String, usize>)> {
    let (mut joints, mut bones) = (Vec::<Joint>::new(), BTreeMap::new());
    for line in lines.lines().filter(|line| !line.trim().is_empty()) {
        let is_sided = line.contains('#');
        for (side, prefix) in sides.into_iter().zip(["left", "right"]).take(1 + usize::from(is_sided)) {
            let line = line.replace('#', side);
            let mut entries = line.split_whitespace();
            let first = entries.next();
            let mut parent = joints.iter().position(|joint| Some(joint.name()) == first);
            for entry in entries {
                let (name, bone) = entry.split_once('=').map_or((entry, None), |(name, bone)| (name, Some(bone)));
                bones.extend(bone.map(|bone| (format!("{}{bone}", if is_sided { prefix } else { "" }), joints.len())));
                joints.push(parent.map_or(Joint::new(name), |parent| Joint::new(name).parent(parent)));
                parent = Some(joints.len() - 1);
            }
        }
    }
    Ok((joints.into_iter().fold(Rig::builder(), |rig, joint| rig.joint(joint)).build()?, bones))
}

#[track_caller]
fn assert_found(lines: &str, sides: [&str; 2]) -> Outcome {
    let (rig, bones) = skeleton(lines, sides)?;
    assert_eq!(Humanoid::find(&rig).bones().collect::<BTreeMap<_, _>>(), bones);
    Ok(())
}

const MIXAMO: &str = "
    - Armature m:Hips=hips m:Spine=spine m:Spine1=chest m:Spine2=upperChest m:Neck=neck m:Head=head m:HeadTop_End
    m:Head m:#Eye=Eye
    m:Spine2 m:#Shoulder=Shoulder m:#Arm=UpperArm m:#ForeArm=LowerArm m:#Hand=Hand
    m:#Hand m:#HandThumb1=ThumbMetacarpal m:#HandThumb2=ThumbProximal m:#HandThumb3=ThumbDistal m:#HandThumb4
    m:#Hand m:#HandPinky1=LittleProximal m:#HandPinky2=LittleIntermediate m:#HandPinky3=LittleDistal
    m:Hips m:#UpLeg=UpperLeg m:#Leg=LowerLeg m:#Foot=Foot m:#ToeBase=Toes m:#Toe_End";

const UNREAL: &str = "
    - root pelvis=hips spine_01=spine spine_02 spine_03=chest spine_04 spine_05=upperChest neck_01=neck neck_02 head=head
    root ik_foot_root
    ik_foot_root ik_foot_#
    root ik_hand_#
    spine_05 clavicle_#=Shoulder upperarm_#=UpperArm upperarm_twist_01_#
    upperarm_# lowerarm_#=LowerArm hand_#=Hand index_metacarpal_# index_01_#=IndexProximal index_02_#=IndexIntermediate
    pelvis thigh_#=UpperLeg thigh_twist_01_#
    thigh_# calf_#=LowerLeg foot_#=Foot ball_#=Toes";

#[test]
fn mixamo_names_are_found() -> Outcome {
    for prefix in ["mixamorig:", "mixamorig1:", "mixamorig", "mixamorig_", ""] {
        assert_found(&MIXAMO.replace("m:", prefix), ["Left", "Right"])?;
    }
    Ok(())
}

#[test]
fn unreal_names_are_found() -> Outcome {
    assert_found(UNREAL, ["l", "r"])
}

#[test]
fn rigify_names_are_found_among_its_controls() -> Outcome {
    let deforming = "
        - root DEF-spine=hips DEF-spine.001=spine DEF-spine.002=chest DEF-spine.003=upperChest DEF-spine.004=neck
        DEF-spine.004 DEF-spine.005 DEF-spine.006=head
        root torso hips chest neck head ORG-spine
        ORG-spine DEF-pelvis.#
        root shoulder.# MCH-upper_arm_parent.# upper_arm_fk.# hand_ik.#
        ORG-spine DEF-shoulder.#=Shoulder
        ORG-spine DEF-upper_arm.#=UpperArm DEF-upper_arm.#.001 DEF-forearm.#=LowerArm DEF-forearm.#.001 DEF-hand.#=Hand
        DEF-hand.# DEF-palm.02.# DEF-f_middle.01.#=MiddleProximal DEF-f_middle.02.#=MiddleIntermediate
        ORG-spine DEF-thigh.#=UpperLeg DEF-thigh.#.001 DEF-shin.#=LowerLeg DEF-shin.#.001 DEF-foot.#=Foot DEF-toe.#=Toes";
    let metarig = "
        - spine=hips spine.001=spine spine.002=chest spine.003=upperChest spine.004=neck spine.005 spine.006=head
        spine.003 shoulder.#=Shoulder upper_arm.#=UpperArm forearm.#=LowerArm hand.#=Hand
        spine thigh.#=UpperLeg shin.#=LowerLeg foot.#=Foot heel.02.#";
    assert_found(deforming, ["L", "R"])?;
    assert_found(metarig, ["L", "R"])
}

#[test]
fn vrm_names_are_found() -> Outcome {
    let plain = "
        - hips=hips spine=spine chest=chest upperChest=upperChest neck=neck head=head jaw=jaw
        upperChest #Shoulder=Shoulder #UpperArm=UpperArm #LowerArm=LowerArm #Hand=Hand #RingProximal=RingProximal
        #Hand #ThumbMetacarpal=ThumbMetacarpal #ThumbProximal=ThumbProximal #ThumbDistal=ThumbDistal
        hips #UpperLeg=UpperLeg #LowerLeg=LowerLeg #Foot=Foot #Toes=Toes";
    let vroid = "
        - Face
        - Root J_Bip_C_Hips=hips J_Bip_C_Spine=spine J_Bip_C_Chest=chest J_Bip_C_Neck=neck J_Bip_C_Head=head J_Sec_Hair1_01
        J_Bip_C_Head J_Adj_#_FaceEye=Eye
        J_Bip_C_Chest J_Bip_#_Shoulder=Shoulder J_Bip_#_UpperArm=UpperArm J_Bip_#_LowerArm=LowerArm J_Bip_#_Hand=Hand
        J_Bip_#_Hand J_Bip_#_Little1=LittleProximal J_Bip_#_Little2=LittleIntermediate
        J_Bip_C_Hips J_Bip_#_UpperLeg=UpperLeg J_Bip_#_LowerLeg=LowerLeg J_Bip_#_Foot=Foot J_Bip_#_ToeBase=Toes";
    assert_found(plain, ["left", "right"])?;
    assert_found(vroid, ["L", "R"])
}

#[test]
fn limbs_that_are_numbered_or_named_by_their_joints_are_found() -> Outcome {
    let numbered = "
        - torso_joint_1=hips torso_joint_2=spine torso_joint_3=chest neck_joint_1=neck neck_joint_2=head
        torso_joint_3 arm_joint_#_4=UpperArm arm_joint_#_3=LowerArm arm_joint_#_2=Hand
        torso_joint_1 leg_joint_#_1=UpperLeg leg_joint_#_2=LowerLeg leg_joint_#_3=Foot leg_joint_#_5=Toes";
    let anatomical = "
        - Head
        - pelvis=hips spine=spine head=head
        spine #Collar=Shoulder #Shoulder=UpperArm #Elbow=LowerArm #Wrist=Hand
        pelvis #Hip=UpperLeg #Knee=LowerLeg #Ankle=Foot";
    assert_found(numbered, ["L", "R"])?;
    assert_found(anatomical, ["L", "R"])
}

#[test]
fn map_comes_before_bones_and_bones_before_names() -> Outcome {
    let (source, _) = skeleton(UNREAL, ["l", "r"])?;
    let (target, _) = skeleton("- ROOT pelvis spine_01 spine_02 neck_01 head skull", ["", ""])?;
    let builder = Retarget::builder(&source, &target).map([("head", "skull")]);
    let pairs = |retarget: Retarget| -> Vec<_> {
        let pair = |from: usize| Some((source.joints()[from].name(), target.joints()[retarget.joint(from)?].name()));
        (0..source.joint_count()).filter_map(pair).collect()
    };
    let trunk = [("root", "ROOT"), ("pelvis", "pelvis"), ("spine_01", "spine_01"), ("spine_05", "spine_02")];
    assert_eq!(pairs(builder.clone().build()?), [&trunk[..], &[("neck_01", "neck_01"), ("head", "skull")]].concat());
    assert_eq!(pairs(builder.map_only().build()?), [("head", "skull")]);

    let bodies = [Humanoid::find(&source), Humanoid::find(&target).with("head", 6)?];
    let retarget = Retarget::builder(&source, &target).humanoids(&bodies[0], &bodies[1]).build()?;
    assert_eq!(retarget.joint(bodies[0].joint("head")?), Some(6));
    Ok(())
}
