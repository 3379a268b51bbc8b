import type { Evidence } from "../../model/evidence.js";
import type { Node } from "../node.js";
import type { RawUse, Reader } from "../resource.js";

/** The in-tree drivers: the key in a volume, and the provisioner after `kubernetes.io/`. */
const PROVISIONERS: Record<string, string> = {
  awsElasticBlockStore: "aws-ebs",
  azureDisk: "azure-disk",
  azureFile: "azure-file",
  cephfs: "cephfs",
  cinder: "cinder",
  fc: "fc",
  flexVolume: "flexvolume",
  flocker: "flocker",
  gcePersistentDisk: "gce-pd",
  gitRepo: "git-repo",
  glusterfs: "glusterfs",
  hostPath: "host-path",
  iscsi: "iscsi",
  nfs: "nfs",
  photonPersistentDisk: "photon-pd",
  portworxVolume: "portworx-volume",
  quobyte: "quobyte",
  rbd: "rbd",
  scaleIO: "scaleio",
  storageos: "storageos",
  vsphereVolume: "vsphere-volume",
};

const use = (name: string, evidence: Evidence, at: Node): RawUse => ({
  subject: { type: "plugin", name, owner: "volume" },
  evidence,
  at,
});

const isVolumeDriver = (key: string) => Object.hasOwn(PROVISIONERS, key);

export const readVolumes: Reader = (resource) => {
  const { root } = resource;
  if (resource.is("StorageClass")) {
    const at = root.get("provisioner");
    return Object.keys(PROVISIONERS)
      .filter((name) => at.text === `kubernetes.io/${PROVISIONERS[name]}`)
      .map((name) => use(name, "provisioner", at));
  }
  return (resource.is("PersistentVolume") ? [root.get("spec")] : resource.within("volumes"))
    .flatMap((volume) => volume.children)
    .filter((source) => isVolumeDriver(source.name))
    .map((source) => use(source.name, "volume", source));
};
