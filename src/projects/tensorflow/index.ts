export const tensorflow = {
  title: "TensorFlow",
  aliases: ["tf"],
  address: "https://raw.githubusercontent.com/tensorflow/tensorflow/master/RELEASE.md",
  areas: {
    "tf.lite": /\b(?:tf[. ]?lite|tensorflow lite|litert)/i,
    "tf.data": /\btf\.(?:contrib\.)?data\b/i,
    "tf.keras": /\bkeras\b/i,
    "tf.distribute": /\btf\.(?:contrib\.)?distribute\b|\bdistribution ?strateg/i,
    "tf.estimator": /\bestimators?\b/i,
    "tf.saved_model": /\bsaved_?model\b/i,
    "tf.function": /\btf\.function\b|\bautograph\b/i,
    "tf.contrib": /\btf\.contrib\b/i,
    tfdbg: /\btfdbg\b/i,
    tpu: /\btpus?\b/i,
    xla: /\bxla\b/i,
  },
};
